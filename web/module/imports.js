// The functions that the module's C imports, for Emscripten's linker. module.ts supplies them.
for (const name of [
  "pap_page_text",
  "pap_page_progress",
  "pap_page_confirm",
  "pap_page_password",
  "pap_page_out_of_memory",
  "pap_page_request",
  "pap_page_isolate",
  "pap_viewer_pages",
])
  mergeInto(LibraryManager.library, {
    [name]: new Function(`return Module.imports.${name}.apply(null, arguments)`),
  });
