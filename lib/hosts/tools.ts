export { toolNamed } from "./registry.ts";
