crewd_module(app USES cli importer setup web)
