name: tokyo
stage: prod
currency: JPY
