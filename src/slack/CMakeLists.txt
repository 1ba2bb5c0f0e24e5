crewd_module(slack USES platform)
crewd_embed(slack manifest_files config/slack-manifest.json)
