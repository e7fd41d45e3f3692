// This build never compiles code from what it reads. It ships without types of its own.
declare module "msgpackr/index-no-eval" {
  export { Packr } from "msgpackr";
}
