/** SVG is left out: it is a document, and is shown as data like any other. */
const PICTURE = /^image\/(?:png|jpeg|gif|webp|avif|bmp)$/;

/** The `data:` URL of an embedded image, if it is safe to show. */
export function pictureOf(mimeType: unknown, data: unknown): string | undefined {
  if (typeof mimeType !== "string" || typeof data !== "string") return undefined;
  return data && PICTURE.test(mimeType) && !/[^\w+/=\s]/.test(data) ? `data:${mimeType};base64,${data}` : undefined;
}
