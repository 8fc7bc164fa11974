/** Takes the place of iconv-lite, which would be 490 KB of irc-framework's bundle. Our Ergo speaks only UTF-8. */
export const encode = (text: string): Buffer => Buffer.from(text);
export const decode = (bytes: Buffer): string => bytes.toString();
