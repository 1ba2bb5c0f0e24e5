crewd_module(slack USES platform)
crewd_link(slack cmark-gfm-core-extensions.h cmark-gfm-extensions cmark-gfm)
crewd_embed(slack manifest_files config/slack-manifest.json)
