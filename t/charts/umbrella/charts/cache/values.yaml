size: 64
exports:
  ports:
    cachePort: 6379
