title: Names in stock
language: typescript
code: |
  interface Item {
    name: string;
    count: number;
  }

  function foo(items: Item[]): string[] {
    const result: string[] = [];
    for (const item of items) {
      if (item.count > 0) {
        result.push(item.name);
      }
    }
    return result;
  }
assumptions: No count is negative.
tests:
  - parameters: {items: [{name: pen, count: 3}, {name: ink, count: 0}, {name: cap, count: 1}]}
  - parameters: {items: [{name: nib, count: 0}]}
  - parameters: {items: [{name: pad, count: 2}, {name: box, count: 9}]}
  - parameters: {items: []}
samples:
  correct:
    - returns the names of the items whose count is above zero
    - lists the name of every item that has a positive count
    - leaves out the items with a count of zero and gives the names of the rest
  incorrect:
    - returns the names of all the items
    - returns the names of the items whose count is zero
    - returns the names of the items, sorted by their count
