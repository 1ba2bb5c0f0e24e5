crewd_module(importer USES board terminal)
crewd_link(importer yaml-cpp/yaml.h yaml-cpp)
crewd_link(importer zstd.h zstd)
