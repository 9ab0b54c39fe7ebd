// tensorwire/arrow. It is bundled apart, on the public library, so that only its users load Arrow.

export { arrowKinds, fromArrow, writeArrow } from "./from-arrow.js";
export { toArrow } from "./to-arrow.js";
