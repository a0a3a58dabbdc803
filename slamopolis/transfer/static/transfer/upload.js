// Takes dropped files, and says before a long upload that it would be refused.
const form = document.querySelector("[data-upload]");

if (form) {
  const input = form.elements.files;
  const drop = form.querySelector(".drop");
  const { mostFiles, mostMegabytes } = form.dataset;

  const check = () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const tooMany = input.files.length > mostFiles && `That is more than ${mostFiles} files. Put them in a zip.`;
    const tooLarge = bytes > mostMegabytes * 2 ** 20 && `That is more than ${mostMegabytes} MB in all.`;
    input.setCustomValidity(tooMany || tooLarge || "");
    if (input.files.length) input.reportValidity();
  };

  input.addEventListener("change", check);
  drop.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  drop.addEventListener("dragleave", () => drop.classList.remove("over"));
  drop.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    input.files = event.dataTransfer.files;
    check();
  });
}
