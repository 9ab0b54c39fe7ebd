// Google Cloud Storage, through its JSON API.

import { isObject } from "../../base/check.js";
import { headersOf, type RequestOptions, send } from "../request.js";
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

const TOKEN = "GOOGLE_OAUTH_ACCESS_TOKEN";
const NEW_TOKEN = "what `gcloud auth print-access-token` prints";

/** That of an error: in JSON, or from a download as plain text. */
function messageIn(text: string): string | undefined {
  try {
    return String((JSON.parse(text) as { error: { message: unknown } }).error.message);
  } catch {
    return text.startsWith("<") ? undefined : text;
  }
}

export class Gcs implements Store {
  private readonly token = setting(TOKEN);
  private readonly objects;

  constructor(
    bucket: string,
    private readonly access: Access,
  ) {
    const endpoint =
      endpointIn(["STORAGE_EMULATOR_HOST"], "http") ?? "https://storage.googleapis.com/";
    this.objects = `${endpoint.replace(/storage\/v1\/$/, "")}storage/v1/b/${bucket}/o`;
  }

  askForObject(key: string, request: RequestOptions): Promise<Response> {
    return this.ask(`/${encodeURIComponent(key)}?alt=media`, request);
  }

  askForPage(
    prefix: string,
    pageToken: string | undefined,
    request: RequestOptions,
  ): Promise<Response> {
    return this.ask(
      `?${queryOf({ prefix, pageToken, fields: "kind,items(name,size),nextPageToken" })}`,
      request,
    );
  }

  parsePage(text: string): Page | undefined {
    try {
      const page: unknown = JSON.parse(text);
      if (!isObject(page)) return undefined;
      const { items = [], nextPageToken } = page as {
        items?: { name: unknown; size: unknown }[];
        nextPageToken?: string;
      };
      return {
        objects: items.map(({ name, size }) => ({ key: String(name), size: Number(size) })),
        next: nextPageToken || undefined,
      };
    } catch {
      return undefined;
    }
  }

  async explain(response: Response): Promise<Refusal> {
    const [{ status }, text] = [response, await response.text()];
    if (status === 404)
      return /bucket does not exist/i.test(text)
        ? { reason: "there is no such bucket" }
        : { reason: "no such object", mayBeAbsent: true };
    if (status === 401 && this.token)
      return { reason: `the token in ${TOKEN} has expired or is wrong; set it to ${NEW_TOKEN}` };
    if (status !== 401 && status !== 403)
      return { reason: serverSaid(status, [messageIn(text)], [this.token]) };
    const why = this.token ? "to this token" : `without credentials; set ${TOKEN} to ${NEW_TOKEN}`;
    const said = this.token ? `: ${serverSaid(status, [messageIn(text)], [this.token])}` : "";
    return { reason: `access is denied ${why}${said}`, mayBeAbsent: true };
  }

  private async ask(path: string, request: RequestOptions): Promise<Response> {
    const secrets =
      this.token === undefined ? undefined : headersOf([["authorization", `Bearer ${this.token}`]]);
    return send(new URL(this.objects + path), secrets, request, this.access);
  }
}
