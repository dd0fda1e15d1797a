name: london
stage: prod
currency: GBP
