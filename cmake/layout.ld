/* The kernel maps 64 KB or more around each page that is used, so what only some features use is kept in one block,
   away from what every start and turn uses. A pattern that stops matching costs memory and nothing else. */
SECTIONS {
  .text.on_demand : {
    *libssl.a:*(.text .text.unlikely)
    /* OpenSSL looks at the processor while the program loads. */
    *libcrypto.a:*(EXCLUDE_FILE(*cpuid.o) .text EXCLUDE_FILE(*cpuid.o) .text.unlikely)
    *libre2.a:*(.text .text.unlikely)
    *libabsl_*.a:*(.text .text.unlikely)
    *libgumbo.a:*(.text)
    *libzstd.a:*(.text)
    *libz.a:*(.text)
    *libexpat.a:*(.text)
    *libminizip.a:*(.text)
    *libturbojpeg.a:*(.text)
    *libpng*.a:*(.text)
    *libwebp.a:*(.text)
    /* Every locale facet is linked, but nothing streams money or dates. */
    *libstdc++.a:*(.text._ZNK*money_get* .text._ZNK*money_put* .text._ZNK*time_get* .text._ZNK*num_get*)
    *libstdc++.a:cp-demangle.o(.text*)
  }
} INSERT BEFORE .text;

SECTIONS {
  .rodata.on_demand : {
    *libssl.a:*(.rodata*)
    *libcrypto.a:*(.rodata*)
    *libre2.a:*(.rodata*)
    *libgumbo.a:*(.rodata*)
    *libutf8proc.a:*(.rodata*)
    *libzstd.a:*(.rodata*)
    *libz.a:*(.rodata*)
    *libexpat.a:*(.rodata*)
    *libturbojpeg.a:*(.rodata*)
    *libpng*.a:*(.rodata*)
    *libwebp.a:*(.rodata*)
    /* What crewd_embed compiles in, and the names of types. */
    *_files.cpp.o(.rodata*)
    *(.rodata._ZTS*)
  }
} INSERT BEFORE .rodata;
