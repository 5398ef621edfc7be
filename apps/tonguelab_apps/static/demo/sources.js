// The ways in which a photo arrives: chosen, dropped, pasted, taken or rendered.

import { get, t } from "../api.js";
import { el } from "../dom.js";
import { button, dialog } from "./widgets.js";

export function sources(album, page) {
  const picker = (properties) => el("input", {
    type: "file", hidden: true, ...properties,
    onchange: ({ target }) => {
      album.add(target.files);
      target.value = ""; // so that the same file can be chosen again
    },
  });
  const files = picker({ multiple: true, accept: "image/*,.heic,.heif" });
  // A phone's own camera app focuses better, and needs no HTTPS.
  const phoneCamera = picker({ accept: "image/*" });
  phoneCamera.setAttribute("capture", "environment");
  const hasWebcam = navigator.mediaDevices && !matchMedia("(pointer: coarse)").matches;

  let examples = 0;
  async function addExample() {
    const number = ++examples;
    album.add([new File([await get(`demo/examples/${number - 1}`)], t("demo.example_name", { number }))]);
  }

  document.addEventListener("paste", (event) => album.add(event.clipboardData.files));
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      page.classList.toggle("over", name === "dragover");
      if (name === "drop") album.add(event.dataTransfer.files);
    });
  }
  return el("div.row.sources", {}, files,
    button(t("demo.choose"), () => files.click(), { className: "primary" }),
    button(t("demo.camera"), () => (hasWebcam ? webcam(album, page) : phoneCamera.click())),
    button(t("demo.example"), addExample));
}

async function webcam(album, page) {
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { width: { ideal: 3840 }, height: { ideal: 2160 } } })
    .catch((error) => { throw new Error(t("demo.no_camera", { cause: error.message })); });
  const shutter = button(t("demo.shutter"), async () => {
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d").drawImage(video, 0, 0);
    box.close();
    const time = new Date().toLocaleString("sv").replace(/\D/g, "-");
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.97 });
    album.add([new File([blob], t("demo.camera_name", { time }))]);
  }, { className: "primary", disabled: true });
  const video = el("video", {
    srcObject: stream, autoplay: true, muted: true, playsInline: true,
    onplaying: () => { shutter.disabled = false; },
  });
  const box = dialog(page, video, el("p.faint", {}, t("demo.tip_pose")),
    el("div.row", {}, shutter, button(t("common.cancel"), () => box.close())));
  box.addEventListener("close", () => stream.getTracks().forEach((track) => track.stop()));
}
