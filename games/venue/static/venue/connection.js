const LOOKS = {
  live: ["good", "● Live"],
  offline: ["warn", "No connection: trying again"],
  gone: ["bad", "This can no longer be watched from here"],
};

/** Says whether the page is keeping up. `status` is one of `follow`'s. */
export function showConnection(status) {
  const element = document.getElementById("connection");
  element.className = `badge ${LOOKS[status][0]}`;
  element.textContent = LOOKS[status][1];
}
