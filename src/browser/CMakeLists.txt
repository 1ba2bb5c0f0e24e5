crewd_module(browser USES tools)
crewd_embed(browser page_script src/browser/page.js)
