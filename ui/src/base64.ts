// Pictures travel between the page and the station in base64.

import type { DocumentSource } from './types';

export const PICTURE_EXTENSIONS = ['jpg', 'jpeg', 'png', 'webp'];

export function jpegUrl(base64: string): string {
  return `data:image/jpeg;base64,${base64}`;
}

export function sourceOfUrl(dataUrl: string): DocumentSource {
  return { base64: dataUrl.slice(dataUrl.indexOf(',') + 1) };
}

export function sourceOfBlob(blob: Blob): Promise<DocumentSource> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(sourceOfUrl(reader.result as string));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
