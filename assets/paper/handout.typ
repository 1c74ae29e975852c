// The look of a handout: one picture to a page, so that it can also be projected.
// The generated document defines `paper`, `family`, `tint` and `title` above this.

#let grey = luma(90)

#let handout(body) = {
  set page(paper: paper, flipped: true, margin: (x: 14mm, top: 9mm, bottom: 12mm), footer-descent: 3mm)
  set page(footer: context text(size: 9pt, fill: grey)[#title#h(1fr)#counter(page).display()])
  set text(font: family, size: 17pt, hyphenate: false, ligatures: false, features: (calt: 0))
  set par(leading: 0.5em, spacing: 0.8em)
  show math.equation: set text(font: ("New Computer Modern Math", family), weight: 450)
  show heading: it => text(size: 11pt, weight: 600, it.body)
  body
}

#let question(body) = block(inset: (left: 3mm, y: 1mm), stroke: (left: 2pt), text(weight: 600, body))

// The picture takes what the sentences leave, up to its full width.
#let still(scene, place-in-scene, is-first, file, shape, ..sentences) = page(layout(page => {
  let top = block(spacing: 0pt, height: 7mm, grid(
    columns: (auto, 1fr, auto), align: bottom,
    heading(outlined: is-first, bookmarked: is-first, scene), none, text(size: 9pt, fill: grey, place-in-scene),
  ))
  let words = block(width: page.width, spacing: 0pt, inset: (top: 6mm), sentences.pos().join(parbreak()))
  let left = page.height - 8mm - calc.max(measure(words).height, 32mm)
  let height = calc.min(page.width / shape, calc.max(left, page.height / 2))
  top
  align(center, block(spacing: 0pt, stroke: 0.5pt + luma(190), outset: 0.25pt, image(file, height: height)))
  words
}))
