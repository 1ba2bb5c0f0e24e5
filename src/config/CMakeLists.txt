crewd_module(config USES base store)
crewd_link(config re2/re2.h re2)
crewd_embed(config embedded_models src/config/models/data/models.tsv)
crewd_embed(config embedded_aliases src/config/models/data/aliases.tsv)
