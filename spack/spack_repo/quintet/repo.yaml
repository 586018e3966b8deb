repo:
  namespace: quintet
  api: v2.0
