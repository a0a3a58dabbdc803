// On a phone a row of tabs scrolls sideways, and the current one may start out of sight.
for (const tab of document.querySelectorAll(':is(.tabs, .masthead-tabs) [aria-current="page"]')) {
  const row = tab.parentElement;
  row.scrollLeft = tab.offsetLeft - row.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
}
