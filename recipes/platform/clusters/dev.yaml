name: dev
stage: dev
currency: EUR
