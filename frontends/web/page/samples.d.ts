// The bundler gives these as text.
declare module "*.pgn" {
  const text: string;
  export default text;
}

declare module "*.epd" {
  const text: string;
  export default text;
}
