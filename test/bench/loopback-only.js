// Preloaded into gateways that would listen on every interface. It binds each server to loopback and prints its port.
import { Server } from "node:net";

const { listen } = Server.prototype;

Server.prototype.listen = function (...args) {
  this.once("listening", () => console.log(`loopback port ${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", ...args.filter((arg) => typeof arg === "function"));
};
