// A button that sends a file to the kernel, as an anywidget. Python's side is `FileButton`.

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

export default {
  render({ model, el }) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const input = make("input", { type: "file", accept: model.get("accept"), hidden: true });
    const button = make("button", { type: "button", textContent: model.get("label") });
    button.className = "jupyter-widgets jupyter-button"; // to look like ipywidgets' own
    button.style.width = "auto";
    button.addEventListener("click", () => input.click());
    input.addEventListener("change", async () => {
      const [file] = input.files;
      if (!file) return;
      // Of a file that is too large or cannot be read, the kernel gets only the name and size.
      const content = file.size > model.get("max_bytes") ? null : await base64(file).catch(() => null);
      model.send({ name: file.name, size: file.size, content });
      input.value = ""; // or choosing the same file again would be no change
    });
    el.append(button, input);
  },
};
