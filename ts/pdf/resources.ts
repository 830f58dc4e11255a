// The fonts and forms that a page or a form uses by names such as `/F1`.
import { bodyOf, type PdfObjects, withAncestors } from './objects.js'

/** The number of the object with each name. */
export type ResourceNames = ReadonlyMap<string, number>

/** Gives the names that the object with a body has for one kind of resource. */
export function resourcesOf(
  objects: PdfObjects,
): (body: string, kind: 'Font' | 'XObject') => ResourceNames {
  const inside = (key: string, body = '') => {
    const entry = new RegExp(`/${key}\\s*(?:(\\d+\\s+\\d+\\s+R)|<<(.*))`, 's')
    const [, named, rest] = entry.exec(body) ?? []
    return named ? bodyOf(named, objects) : rest
  }
  // All the pages of a file may share one long dictionary.
  const known = new Map<string, ResourceNames>()
  return (body, kind) => {
    const resources = withAncestors(body, objects).map((own) => inside('Resources', own))
    const dictionary = inside(kind, resources.find(Boolean))?.split('>>', 1)[0] ?? ''
    const names = known.get(dictionary) ?? namesOf(dictionary)
    known.set(dictionary, names)
    return names
  }
}

function namesOf(dictionary: string): ResourceNames {
  const entries = [...dictionary.matchAll(/(\/[^\s/]+)\s+(\d+)\s+\d+\s+R/g)]
  return new Map(entries.map(([, name = '', number]) => [name, Number(number)]))
}
