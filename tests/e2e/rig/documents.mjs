// The least that makes a PDF, a Word file or an Excel file.
import zlib from "node:zlib";

/** A page for each text; an empty one stands for a scanned page. `trailer` adds to the file's trailer. */
export function pdf(pages, trailer = "") {
  const font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Courier >> >> >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${3 + 2 * i} 0 R`).join(" ")}] >>`,
    ...pages.flatMap((text, i) => {
      const drawing = `BT /F 10 Tf 50 700 Td (${text}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources ${font} /Contents ${4 + 2 * i} 0 R >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.7\n";
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Root 1 0 R /Size ${objects.length + 1} ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + index + end);
}

/** Little-endian fields, each as [bytes, value]. */
const fields = (...list) =>
  Buffer.concat(
    list.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );

export function zip(members) {
  const bodies = [];
  const listing = [];
  let offset = 0;
  for (const [path, content] of Object.entries(members)) {
    // gzip wraps the same deflated bytes in a header of 10 and a trailer of 8: the checksum and the size.
    const gzip = zlib.gzipSync(content);
    const [name, packed, checksum, size] = [
      Buffer.from(path),
      gzip.subarray(10, -8),
      gzip.subarray(-8, -4),
      gzip.subarray(-4),
    ];
    const entry = [
      fields([2, 20], [2, 0], [2, 8], [4, 0]),
      checksum,
      fields([4, packed.length]),
      size,
      fields([2, name.length], [2, 0]),
    ];
    const body = Buffer.concat([Buffer.from("PK\x03\x04"), ...entry, name, packed]);
    listing.push(Buffer.from("PK\x01\x02\x14\0"), ...entry, fields([6, 0], [4, 0], [4, offset]), name);
    bodies.push(body);
    offset += body.length;
  }
  const [count, list] = [bodies.length, Buffer.concat(listing)];
  const end = fields([4, 0], [2, count], [2, count], [4, list.length], [4, offset], [2, 0]);
  return Buffer.concat([...bodies, list, Buffer.from("PK\x05\x06"), end]);
}

export const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** `parts` maps the type of each other part, such as "styles", to its content. */
export function docx(body, parts = {}) {
  const types = Object.keys(parts);
  const links = types.map((type) => `<Relationship Id="${type}" Type="/${type}" Target="${type}.xml"/>`);
  return zip({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
    ...Object.fromEntries(types.map((type) => [`word/${type}.xml`, `<w:${type}>${parts[type]}</w:${type}>`])),
  });
}

/** `sheets` maps each name to its rows, as XML. `more` are other members of the zip. */
export function xlsx(sheets, more = {}) {
  const list = Object.keys(sheets).map((name) => `<sheet name="${name}"/>`);
  const parts = Object.values(sheets).map((rows, i) => [
    `xl/worksheets/sheet${i + 1}.xml`,
    `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  ]);
  const workbook = `<workbook><sheets>${list.join("")}</sheets></workbook>`;
  return zip({ "xl/workbook.xml": workbook, ...Object.fromEntries(parts), ...more });
}
