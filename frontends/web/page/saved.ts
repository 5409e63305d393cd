// Shows a page that tura has written, whose name follows the `?`.
import { load } from "./store.ts";

async function show(): Promise<void> {
  const name = decodeURIComponent(location.search.slice(1));
  const [, files] = await load();
  const page = files.find((file) => file.name === name && file.isWritten && /\.html?$/i.test(name));
  if (!page) throw new Error(`This browser has no page called ${name}. To share a page, download it and send the file.`);
  const html = await page.blob.text();
  // Unlike a frame, this leaves the page its own address, title and printing.
  document.open();
  document.write(html);
  document.close();
}

show().catch((cause: Error) => (document.body.textContent = cause.message));
