// The long connection's protobuf frames. Like Feishu, it refuses one that lacks a required field.
const FIELDS = [null, "SeqID", "LogID", "service", "method", "headers", "encoding", "type", "payload", "LogIDNew"];
const REQUIRED = FIELDS.slice(1, 5);

function varint(number) {
  const bytes = [];
  for (let rest = BigInt(number); rest > 0n || !bytes.length; rest >>= 7n)
    bytes.push(Number(rest & 127n) | (rest > 127n ? 128 : 0));
  return Buffer.from(bytes);
}

const delimited = (tag, value) =>
  Buffer.concat([varint(tag * 8 + 2), varint(Buffer.byteLength(value)), Buffer.from(value)]);

function* fieldsOf(bytes) {
  let at = 0;
  const number = () => {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const byte = bytes.readUInt8(at++);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  while (at < bytes.length) {
    const [key, value] = [Number(number()), number()];
    yield [key >> 3, key & 7 ? bytes.subarray(at, (at += Number(value))) : value];
  }
}

/** `headers` is an object. */
export function encodeFrame(frame) {
  return Buffer.concat([
    ...REQUIRED.flatMap((name, i) => [varint((i + 1) * 8), varint(frame[name])]),
    ...Object.entries(frame.headers).map(([key, value]) =>
      delimited(5, Buffer.concat([delimited(1, key), delimited(2, String(value))])),
    ),
    ...[6, 7, 8, 9].filter((tag) => frame[FIELDS[tag]]).map((tag) => delimited(tag, frame[FIELDS[tag]])),
  ]);
}

export function decodeFrame(bytes) {
  const frame = { headers: {} };
  for (const [tag, value] of fieldsOf(bytes)) {
    const pair = tag === 5 && new Map(fieldsOf(value));
    if (pair) frame.headers[pair.get(1)] = String(pair.get(2));
    else frame[FIELDS[tag]] = value;
  }
  const missing = REQUIRED.find((name) => frame[name] === undefined);
  if (missing) throw new Error(`a frame lacks ${missing}`);
  return frame;
}
