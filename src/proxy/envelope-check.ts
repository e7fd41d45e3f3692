export { envelopeError } from "../wire/envelope-check.ts";
