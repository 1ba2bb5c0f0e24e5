crewd_module(importer USES crew terminal)
crewd_link(importer zstd.h zstd)
