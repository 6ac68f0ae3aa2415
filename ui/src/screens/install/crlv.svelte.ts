// A CRLV on its way into the form, from a file, the clipboard, the camera or the scanner.

import { importFiles } from '../../app.svelte';
import { PICTURE_EXTENSIONS, sourceOfBlob } from '../../base64';
import { asProblem, call } from '../../shell';
import { play } from '../../sounds';
import type { Code, Crlv, CrlvsFound, DocumentSource, Problem } from '../../types';
import { job } from './form.svelte';

export const DOCUMENT_EXTENSIONS = ['pdf', ...PICTURE_EXTENSIONS];
/** These hold a fleet, whatever is in them. */
const FLEET_FILE = /\.(zip|xlsx?|xlsm|ods|csv|txt)$/i;
/** After these, the document is likely a CRLV that a person can read. */
const WORTH_TYPING: Code[] = [
  'code-is-advertisement',
  'code-template-unknown',
  'code-unreadable',
  'code-unrelated',
  'crlv-altered',
  'crlv-layout',
  'pdf-scan',
];
/** What a camera's frame gives while the person is still finding the code. */
const NOT_YET: Code[] = ['code-unreadable', 'code-unrelated'];
const SCANNER_RETRY_MS = 2000;

export class Reception {
  /** Set while a person chooses among the CRLVs of one file. */
  choice = $state.raw<CrlvsFound>();
  scannerProblem = $state.raw<Problem>();

  async files(paths: string[]): Promise<void> {
    const [path] = paths;
    if (path === undefined) return;
    try {
      if (paths.length === 1 && !FLEET_FILE.test(path)) return await this.#read({ path });
    } catch (thrown) {
      if (asProblem(thrown).code !== 'several-crlvs') throw thrown;
    }
    importFiles(paths);
  }

  async pasted(pasted: Blob | string[]): Promise<void> {
    await (pasted instanceof Blob ? this.#read(await sourceOfBlob(pasted)) : this.files(pasted));
  }

  async #read(source: DocumentSource): Promise<void> {
    await this.take(await call('ReadCrlv', { document: source }), source);
  }

  /** Fills the form, or asks which CRLV is meant, or throws the reason why there is none. */
  async take(found: CrlvsFound, source?: DocumentSource): Promise<void> {
    const [[crlv, another], [problem]] = [found.crlvs, found.problems];
    if (crlv && !another && !problem) return this.fill(crlv);
    if (crlv) {
      this.choice = found;
      return;
    }
    if (source && problem && WORTH_TYPING.includes(problem.code)) {
      const number = Number(problem.args.page ?? 1);
      job.showPicture(await call('ShowDocument', { document: source, number }).catch(() => undefined));
    }
    // A form that was typed before its document came may now need a supervisor.
    await job.review([]);
    throw problem;
  }

  async fill({ form, proof }: Crlv): Promise<void> {
    await job.fill({ ...form }, 'crlv');
    job.picture = undefined;
    job.lacksKey = proof.is === 'no_key';
  }

  /** Hands a camera's frame to `onfound` if it has a CRLV. Otherwise gives what it has instead, if anything. */
  async watch(frame: DocumentSource, onfound: (found: CrlvsFound) => void): Promise<'done' | Problem | undefined> {
    const found = await call('ReadCrlv', { document: frame });
    const [problem] = found.problems;
    if (found.crlvs.length === 0 && problem?.code !== 'crlv-altered')
      return problem && !NOT_YET.includes(problem.code) ? problem : undefined;
    play(found.crlvs.length > 0 ? 'taken' : 'trouble');
    onfound(found);
    return 'done';
  }

  /** Hands each scan to `onscan`, until the function that it gives is called. */
  listenToScanner(onscan: (found: CrlvsFound) => void): () => void {
    let isListening = true;
    const listen = async (): Promise<void> => {
      while (isListening) {
        try {
          const found = await call('AwaitScan', {});
          this.scannerProblem = undefined;
          if (found && isListening) {
            play(found.crlvs.length > 0 ? 'taken' : 'trouble');
            onscan(found);
          }
        } catch (thrown) {
          this.scannerProblem = asProblem(thrown);
          await new Promise((resume) => setTimeout(resume, SCANNER_RETRY_MS));
        }
      }
      await call('StopScanning', {});
    };
    void listen();
    return () => (isListening = false);
  }
}
