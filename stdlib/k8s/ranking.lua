-- Sorting by kind, for apply order and for kustomize's.

local ranking = {}

---@param first string[]
---@param last string[]
---@return table<string, integer> ranks By kind; the others rank 0.
function ranking.ranks(first, last)
  local ranks = {}
  for position, kind in ipairs(first) do
    ranks[kind] = position - #first - 1
  end
  for position, kind in ipairs(last) do
    ranks[kind] = position
  end
  return ranks
end

ranking.WEBHOOKS = { "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration" }

---@class ranking.Order
---@field ranks table<string, integer>
---@field wave_of? fun(item: any): number Counts before the kind.
---@field precedes? fun(a: any, b: any): boolean Within a rank. Without it, their order is kept.

---@param items any[] Sorted in place, by their `kind`.
---@param order ranking.Order
function ranking.sort(items, order)
  local waves, ranks, precedes = {}, {}, order.precedes
  for _, item in ipairs(items) do
    waves[item] = order.wave_of and order.wave_of(item) or 0
    ranks[item] = type(item) == "table" and order.ranks[item.kind] or 0
  end
  table.sort(items, function(a, b)
    if waves[a] ~= waves[b] then
      return waves[a] < waves[b]
    elseif ranks[a] ~= ranks[b] or not precedes then
      return ranks[a] < ranks[b]
    end
    return precedes(a, b)
  end)
end

return ranking
