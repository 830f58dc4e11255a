import { findEvidence } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { readEach } from './read-each.mjs'

export const readPdfs = () => readEach({ readPdf }, { findEvidence })
