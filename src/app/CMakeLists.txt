crewd_module(app USES importer setup web)
