import * as z from "zod/mini";
import * as say from "../model/messages/evidence.ts";
import type { Outcome } from "./outcome.ts";

export const NAME = z.string().check(z.regex(/\S/));

export const FAULTY_RECEIPT: Outcome = { result: "warning", summary: say.badReceipt };
