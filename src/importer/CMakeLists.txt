crewd_module(importer USES schedules terminal)
crewd_link(importer zstd.h zstd)
