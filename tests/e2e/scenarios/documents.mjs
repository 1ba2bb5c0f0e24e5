// The text of PDF, Word and Excel files, for a model that takes only text.
import assert from "node:assert/strict";
import { put, resultsOf, toldOf } from "../rig/calls.mjs";
import { docx, paragraph, pdf, xlsx, zip } from "../rig/documents.mjs";
import { serve } from "../rig/http.mjs";
import { addFile, BUILD, forEach } from "../rig/index.mjs";

/** What the model is told of a file that is sent to it, and what `read` then gives. */
async function sent(w, name, bytes) {
  await w.start();
  const question = w.ask(BUILD, { subtype: "file_share", files: [addFile(w.slack, name, bytes)] });
  const { fresh } = await w.modelSaw(question);
  await w.answered(question);
  const path = `attachments/${question.ts}/${name}`;
  return { path, shown: fresh, read: await toldOf(w, ["read", { path }]) };
}

const cell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(text)}</w:tc>`;
const CONTRACT = docx(
  `<w:p><w:pPr><w:outlineLvl w:val="1"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>合同</w:t></w:r></w:p>
   <w:p><w:r><w:t>Pay R&amp;</w:t></w:r><w:r><w:t xml:space="preserve">D in </w:t></w:r>
     <w:del><w:r><w:delText>60</w:delText></w:r></w:del><w:ins><w:r><w:t>30 days</w:t></w:r></w:ins></w:p>
   <w:tbl><w:tr>${cell("Item", '<w:gridSpan w:val="2"/>')}${cell("Sum")}</w:tr>
     <w:tr>${cell("a|b")}${cell("")}${cell("12")}</w:tr></w:tbl>`,
);
const clause = (properties, text) => `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
const listed = (list, level) => `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`;
const level = (at, format, pattern, more = "") =>
  `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${pattern}"/></w:lvl>`;
const CLAUSES = docx(
  [
    clause('<w:pStyle w:val="a3"/>', "Price"),
    clause(`${listed(1, 1)}<w:rPr><w:del/></w:rPr>`, ""),
    clause(listed(1, 1), "Net"),
    clause(listed(1, 2), "first"),
    clause(listed(1, 2), "second"),
    clause('<w:pStyle w:val="1"/>', "Term"),
    clause(listed(1, 1), "A year"),
    clause(listed(1, 3), "note"),
    clause(listed(2, 0), "Annex"),
    clause(`<w:pStyle w:val="1"/>${listed(0, 0)}`, "Signed"),
  ].join(""),
  {
    styles: `<w:style w:styleId="1">${listed(1, 0)}<w:outlineLvl w:val="0"/></w:style>
      <w:style w:styleId="a3"><w:basedOn w:val="1"/></w:style>`,
    numbering: `<w:abstractNum w:abstractNumId="5">${level(0, "chineseCountingThousand", "第%1条")}
        ${level(1, "decimal", "%1.%2", "<w:isLgl/>")}${level(2, "lowerRoman", "(%3)")}${level(3, "bullet", "o")}
      </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="5"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="5"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="21"/></w:lvlOverride></w:num>`,
  },
);
const ACCOUNTS = xlsx(
  {
    Sales: `<row><c r="A1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>due</t></is></c></row><row/>
      <row><c s="1"><v>46095</v></c><c s="2"><v>46095.75</v></c><c s="3"><v>0.125</v></c>
        <c s="4"><v>0.30000000000000004</v></c><c t="b"><v>1</v></c><c><f>D3*2</f></c></row>`,
    备注: '<row><c t="str"><f>A1</f><v>second</v></c></row>',
  },
  {
    "xl/sharedStrings.xml": "<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>",
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='yyyy"年"m"月"d"日" h:mm'/>
      <numFmt numFmtId="165" formatCode='[Red]0.0" days"'/></numFmts><cellStyleXfs><xf/></cellStyleXfs>
      <cellXfs>${[0, 14, 164, 10, 165].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
  },
);
const hex = `<${"ab".repeat(32)}>`;
const PASSWORD = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hex} /U ${hex} >>`;

export default {
  ...forEach(
    {
      "a PDF": [
        "a.pdf",
        pdf(["Rent is due", "", "Signed"]),
        /\[Page 1\]\nRent is due\n\[Page 2 has no text.*\n.*\nSigned/,
      ],
      "a Word file": [
        "合同.docx",
        CONTRACT,
        /## 合同\nPay R&D in 30 days\n\| Item \| {2}\| Sum \|\n\| a\\\|b \| {2}\| 12 \|/,
      ],
      "a Word file with numbered clauses": [
        "a.docx",
        CLAUSES,
        /# 第一条 Price\n +1\.1 Net\n +\(i\) first\n +\(ii\) second\n# 第二条 Term\n +2\.1 A year\n +- note\n第二十一条 Annex\n# Signed/,
      ],
      "an Excel file with no ending": [
        "accounts",
        ACCOUNTS,
        /## Sales\n\| 東京 \| {2}\| due \|\n\| 2026-03-14 \| 2026-03-14 18:00 \| 12.5% \| 0.3 \| TRUE \| =D3\*2 \|\n\n## 备注\n\| second \|/,
      ],
      "why a scan has none": ["a.pdf", pdf(["", ""]), /only pictures.*OCR/],
      "why a locked PDF has none": ["a.pdf", pdf(["hidden"], PASSWORD), /protected by a password/],
      "why half a PDF has none": ["a.pdf", pdf(["lost"]).subarray(0, 40), /damaged.*sent again/],
      "why half a Word file has none": ["a.docx", CONTRACT.subarray(0, -30), /damaged.*sent again/],
      "why broken XML has none": ["a.docx", docx("<w:p>"), /damaged \(word\/document.xml: mismatched tag/],
      "why another zip has none": ["a.xlsx", zip({ "a.txt": "x" }), /neither a .docx nor an .xlsx/],
      "why an old or locked Excel file has none": ["a.xls", Buffer.from("d0cf11e0a1b11ae100", "hex"), /password.*old/],
    },
    (what) => `an attachment and \`read\` give the text of a document: ${what}`,
    async (w, [name, bytes, expected]) => {
      const { shown, read } = await sent(w, name, bytes);
      assert.match(shown, expected);
      assert.match(read, expected);
    },
  ),

  async "of a long document the start is shown, with where to go on, and no secret"(w) {
    const lines = Array.from({ length: 3000 }, (_, i) => paragraph(`clause-${i + 1} holds`));
    const { path, shown } = await sent(w, "long.docx", docx(paragraph(w.main.botToken) + lines.join("")));
    assert.ok(shown.includes("clause-1 ") && shown.length < 20_000 && !shown.includes(w.main.botToken));
    const offset = Number(/offset=(\d+)/.exec(shown)[1]);
    assert.ok(shown.includes(`clause-${offset - 2} holds`));
    assert.ok((await toldOf(w, ["read", { path, offset }])).startsWith(`clause-${offset - 1} `));
  },

  async "a small file that unpacks to endless text is cut, and says so"(w) {
    const strings = { "xl/sharedStrings.xml": `<sst><si><t>${"x".repeat(30_000)}</t></si></sst>` };
    put(w.workspace("builder", "a.xlsx"), xlsx({ A: '<row><c t="s"><v>0</v></c></row>'.repeat(100_000) }, strings));
    await w.start();
    const [end] = await resultsOf(w, [["read", { path: "a.xlsx", offset: 561 }]]);
    assert.match(end, /The rest is left out: the text is over 16 MB/);
  },

  async "web_fetch reads a PDF"(w) {
    const site = await serve((_, response) => response.end(pdf(["Tides for March"])));
    try {
      w.config.tools = { web: { fetch: { ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } } } };
      await w.start();
      assert.match(await toldOf(w, ["web_fetch", { url: `${site.url}/tides` }]), /Tides for March/);
    } finally {
      site.close();
    }
  },
};
