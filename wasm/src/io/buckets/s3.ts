// Amazon S3, and the servers that speak its protocol.

import type { Element } from "@xmldom/xmldom";
import { invalid } from "../../base/errors.js";
import { discard, headersOf, type RequestOptions, send } from "../request.js";
import type { Access } from "../../base/types/io.js";
import {
  endpointIn,
  type Page,
  queryOf,
  type Refusal,
  serverSaid,
  setting,
  type Store,
} from "./store.js";

const REGION = /^[\w-]+$/;

/** By S3's error codes. */
const REASONS = new Map([
  ["NoSuchBucket", "there is no such bucket"],
  ["InvalidBucketName", "there is no such bucket: its name is not valid"],
  ["InvalidAccessKeyId", "the server does not know the access key in AWS_ACCESS_KEY_ID"],
  ["SignatureDoesNotMatch", "the secret in AWS_SECRET_ACCESS_KEY is wrong for this access key"],
  ["ExpiredToken", "the token in AWS_SESSION_TOKEN has expired; get new credentials"],
  ["TokenRefreshRequired", "the token in AWS_SESSION_TOKEN has expired; get new credentials"],
  ["InvalidToken", "the token in AWS_SESSION_TOKEN is wrong or has expired"],
  ["InvalidTokenId", "the token in AWS_SESSION_TOKEN is wrong or has expired"],
  ["RequestTimeTooSkewed", "this machine's clock is too far from the server's"],
  ["InvalidObjectState", "the object is archived, and must first be restored"],
  ["PermanentRedirect", "the bucket is in another region; set AWS_REGION"],
  [
    "AuthorizationHeaderMalformed",
    "the server refuses the region or the form of the access key; check AWS_REGION and AWS_ACCESS_KEY_ID",
  ],
]);

async function parseXml(text: string): Promise<Element | undefined> {
  const { DOMParser, onErrorStopParsing } = await import("@xmldom/xmldom");
  try {
    return (
      new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, "text/xml")
        .documentElement ?? undefined
    );
  } catch {
    return undefined;
  }
}

const textIn = (element: Element | undefined, name: string): string | undefined =>
  element?.getElementsByTagName(name)[0]?.textContent ?? undefined;

function credentials():
  { accessKeyId: string; secretAccessKey: string; sessionToken?: string } | undefined {
  const [accessKeyId, secretAccessKey] = [
    setting("AWS_ACCESS_KEY_ID"),
    setting("AWS_SECRET_ACCESS_KEY"),
  ];
  const sessionToken = setting("AWS_SESSION_TOKEN");
  if (!accessKeyId && !secretAccessKey) return undefined;
  if (!accessKeyId || !secretAccessKey)
    throw invalid("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither");
  if (/[^\x20-\x7e]/.test(accessKeyId + (sessionToken ?? "")))
    throw invalid("AWS_ACCESS_KEY_ID and AWS_SESSION_TOKEN must each be one line of ASCII text");
  return { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
}

export class S3 implements Store {
  private readonly credentials = credentials();
  private readonly endpoint = endpointIn(["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"], "https");
  private region = setting("AWS_REGION", "AWS_DEFAULT_REGION") ?? "us-east-1";

  constructor(
    private readonly bucket: string,
    private readonly access: Access,
  ) {
    if (!REGION.test(this.region)) throw invalid("AWS_REGION must be a region, such as eu-west-1");
  }

  async askForObject(key: string, request: RequestOptions): Promise<Response> {
    const parts = key.split("/");
    // A URL would drop such a part, and so name another object.
    if (parts.includes(".") || parts.includes(".."))
      throw invalid("an object whose key has . or .. as a part cannot be read");
    return this.ask(parts.map(encodeURIComponent).join("/"), request);
  }

  askForPage(prefix: string, next: string | undefined, request: RequestOptions): Promise<Response> {
    // XML cannot hold every character that a key may have.
    return this.ask(
      `?${queryOf({ "list-type": "2", "encoding-type": "url", prefix, "continuation-token": next })}`,
      request,
    );
  }

  async parsePage(text: string): Promise<Page | undefined> {
    const root = await parseXml(text);
    if (root?.localName !== "ListBucketResult") return undefined;
    const isEncoded = textIn(root, "EncodingType") === "url";
    const objects = [...root.getElementsByTagName("Contents")].map((entry) => {
      const key = textIn(entry, "Key") ?? "";
      return {
        key: isEncoded ? new URLSearchParams(`key=${key}`).get("key")! : key,
        size: Number(textIn(entry, "Size")),
      };
    });
    const next = textIn(root, "NextContinuationToken");
    if (textIn(root, "IsTruncated") !== "true") return { objects, next: undefined };
    return next ? { objects, next } : undefined;
  }

  async explain(response: Response): Promise<Refusal> {
    const error = await parseXml(await response.text());
    const code = textIn(error, "Code") ?? "";
    // Some servers forget a temporary key when it expires.
    if (code === "InvalidAccessKeyId" && this.credentials?.sessionToken)
      return {
        reason:
          "the server does not know the access key in AWS_ACCESS_KEY_ID; it is a temporary one, and may have expired",
      };
    const reason = REASONS.get(code);
    if (reason) return { reason };
    if (response.status === 404) return { reason: "no such object", mayBeAbsent: true };
    // Whoever may not list a bucket is not told that an object is absent.
    if (response.status === 403) {
      const why = this.credentials
        ? " to this access key"
        : " without credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, as `aws configure export-credentials --format env` prints them";
      return { reason: `access is denied${why}`, mayBeAbsent: true };
    }
    return {
      reason: serverSaid(
        response.status,
        [code, textIn(error, "Message")],
        Object.values(this.credentials ?? {}),
      ),
      mayBeAbsent: response.status === 400,
    };
  }

  private base(): string {
    const { endpoint, bucket, region } = this;
    if (endpoint) return `${endpoint}${bucket}/`;
    const host = `s3.${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
    // Amazon's certificate does not cover a name with dots.
    return /^[a-z\d-]+$/.test(bucket) ? `https://${bucket}.${host}/` : `https://${host}/${bucket}/`;
  }

  /** An answer from the wrong region names the right one. */
  private async ask(path: string, request: RequestOptions, mayMove = true): Promise<Response> {
    const { region } = this;
    const url = new URL(this.base() + path);
    const response = await send(url, await this.signature(url), request, this.access);
    const right = response.headers.get("x-amz-bucket-region") ?? region;
    if (response.ok || !mayMove || right === region || !REGION.test(right)) return response;
    discard(response);
    this.region = right;
    return this.ask(path, request, false);
  }

  private async signature(url: URL): Promise<Headers | undefined> {
    if (!this.credentials) return undefined;
    const { AwsV4Signer } = await import("aws4fetch");
    const signer = new AwsV4Signer({
      ...this.credentials,
      url: url.href,
      service: "s3",
      region: this.region,
    });
    return headersOf((await signer.sign()).headers);
  }
}
