import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { decodeText } from "../../base/document/text.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { DamagedPack, MAGIC, PACK_VERSION, sha256 } from "./format.ts";

const KEY_BYTES = 32;
/** The signer's public key, then the signature. */
export const SIGNATURE_BYTES: number = KEY_BYTES + 64;

const HOW_TO_MAKE = {
  private: "openssl genpkey -algorithm ed25519 -out key.pem",
  public: "openssl pkey -in key.pem -pubout -out key.pub",
};

export function readKey(path: string, kind: "private" | "public"): KeyObject {
  const text = decodeText(path, readBytes(path));
  let found: string;
  try {
    const key = kind === "private" ? createPrivateKey(text) : createPublicKey(text);
    if (key.asymmetricKeyType === "ed25519") return key;
    found = `its key is of type ${key.asymmetricKeyType}`;
  } catch {
    found = "it holds none, or an encrypted one";
  }
  const message = `${path} must hold an Ed25519 ${kind} key in PEM form, but ${found}. Make one with "${HOW_TO_MAKE[kind]}".`;
  throw new RepriseError("bad-key", message);
}

/** The manifest holds every entry's hash, so its signature covers the whole pack. */
export function signManifest(manifest: Buffer, key: KeyObject): Buffer {
  return Buffer.concat([rawKey(createPublicKey(key)), sign(null, signedBytes(manifest, PACK_VERSION), key)]);
}

/** The fingerprint of the key that signed, or null for an unsigned pack. */
export function signerOf(manifest: Buffer, signature: Buffer, version: number): string | null {
  if (signature.length === 0) return null;
  if (signature.length === SIGNATURE_BYTES) {
    const x = signature.toString("base64url", 0, KEY_BYTES);
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    if (verify(null, signedBytes(manifest, version), key, signature.subarray(KEY_BYTES))) return fingerprintOf(key);
  }
  throw new DamagedPack("its signature does not match its manifest");
}

export function fingerprintOf(publicKey: KeyObject): string {
  return sha256(rawKey(publicKey));
}

function rawKey(publicKey: KeyObject): Buffer {
  return Buffer.from(publicKey.export({ format: "jwk" }).x ?? "", "base64url");
}

function signedBytes(manifest: Buffer, version: number): Buffer {
  return Buffer.concat([MAGIC, Buffer.of(version), manifest]);
}
