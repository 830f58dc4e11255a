'use client'

import { useEffect, useState } from 'react'
import { importedJob } from '../../imported-job.mjs'

export default function Page() {
  const [result, setResult] = useState()
  useEffect(() => {
    importedJob(new URLSearchParams(location.search).get('baseUrl')).then(setResult)
  }, [])
  return <output>{JSON.stringify(result)}</output>
}
