local function shop_on(cluster)
  return test.render("apps/", { app = "shop-*", cluster = cluster })
end

test("no cluster runs an image tagged latest", function()
  for _, deployment in ipairs(k8s.find(test.render "apps/", { kind = "Deployment" })) do
    for _, image in ipairs(tree.select(deployment, "spec.template.spec.containers[*].image")) do
      assert(not image:find ":latest$", image)
    end
  end
end)

test("Tokyo sells in yen", function()
  test.contains(shop_on "tokyo", { { kind = "ConfigMap", data = { currency = "JPY" } } })
end)

test("the shop in London", function()
  test.snapshot(shop_on "london")
end)
