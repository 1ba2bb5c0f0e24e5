crewd_module(permissions USES agent)
crewd_link(permissions utf8proc.h utf8proc)
