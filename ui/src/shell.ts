// The one module that talks to the Rust side.

import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import { open, save } from '@tauri-apps/plugin-dialog';

import type {
  Answers,
  Authority,
  BackupShelf,
  Command,
  Control,
  Credentials,
  Destination,
  Environment,
  JobProgress,
  Problem,
  Rehearsal,
  Restored,
  Scene,
} from './types';

type Arguments<Name> = Extract<Command, { name: Name }>['with'];

export function call<Name extends Command['name']>(name: Name, args: Arguments<Name>): Promise<Answers[Name]> {
  return invoke('station', { command: { name, with: args } });
}

export function control(control: Control): Promise<Scene> {
  return invoke('training', { control });
}

export function rehearse(tid: string | null): Promise<Rehearsal> {
  return invoke('rehearse', { tid });
}

export async function switchEnvironment(
  environment: Environment,
  supervisor: Credentials | null = null,
): Promise<void> {
  await invoke('switch_environment', { choice: { environment, supervisor } });
  location.reload();
}

export function restore(backup: string, authority: Authority): Promise<Restored> {
  return invoke('restore', { backup, authority });
}

/** With no `folder`, the one that the station last used. It works even where the data file does not open. */
export function findBackups(folder?: string): Promise<BackupShelf> {
  return invoke('backups', { folder });
}

export function startOver(): Promise<void> {
  return invoke('start_over');
}

export async function onChange(listener: () => void): Promise<void> {
  await listen('changed', listener);
}

/** Hears how far a long job has got, and null once it is over. */
export async function onProgress(listener: (progress: JobProgress | null) => void): Promise<void> {
  await listen<JobProgress | null>('progress', ({ payload }) => listener(payload));
}

/** The person wants to close the window, and requests are open. */
export async function onClosing(listener: () => void): Promise<void> {
  await listen('closing', listener);
}

export function leave(keepSending: boolean): Promise<void> {
  return invoke('leave', { keepSending });
}

export const PROFILE_EXTENSION = 'perfil';
export const POUCH_EXTENSION = 'malote';

/** Sets a new PC up from a profile that the person picks, and opens its environment. */
export async function startFromProfile(): Promise<void> {
  const path = await pickFile(PROFILE_EXTENSION);
  if (path) await switchEnvironment((await call('StartFromProfile', { path })).environment);
}

function onDropOf(kind: 'pouches' | 'others', listener: (paths: string[]) => void): () => void {
  const isOfKind = (path: string): boolean =>
    path.toLowerCase().endsWith(`.${POUCH_EXTENSION}`) === (kind === 'pouches');
  const listening = listen<{ paths: string[] }>('tauri://drag-drop', ({ payload }) => {
    const paths = payload.paths.filter(isOfKind);
    if (paths.length > 0) listener(paths);
  });
  return () => void listening.then((stop) => stop());
}

/** Calls `listener` with the files dropped on the window, but for pouches, until the function that it gives is called. */
export function onDrop(listener: (paths: string[]) => void): () => void {
  return onDropOf('others', listener);
}

export function onPouchDrop(listener: (paths: string[]) => void): () => void {
  return onDropOf('pouches', listener);
}

/**
 * Calls `listener` with a picture or files that are pasted, until the function that it gives is called. Text is left alone.
 *
 * WebView2 puts both in the event. WebKitGTK gives a picture only when asked during it, and files only to the shell.
 */
export function onPaste(listener: (pasted: Promise<Blob | string[]>) => void): () => void {
  const pictureOnClipboard = async (): Promise<Blob | string[]> => {
    const [item] = await navigator.clipboard.read();
    const type = item?.types.find((type) => type.startsWith('image/'));
    return item && type ? item.getType(type) : [];
  };
  const take = (event: ClipboardEvent): void => {
    const data = event.clipboardData;
    const [file] = data?.files ?? [];
    if (file) {
      listener(Promise.resolve(file));
    } else if (data?.types.includes('text/uri-list') && !data.getData('text/uri-list')) {
      // Or the file's path would go into the field that has the focus.
      event.preventDefault();
      listener(invoke('copied_files'));
    } else if (!data?.types.includes('text/plain')) {
      listener(pictureOnClipboard().catch(() => []));
    }
  };
  window.addEventListener('paste', take);
  return () => window.removeEventListener('paste', take);
}

export function pickFiles(...extensions: string[]): Promise<string[] | null> {
  return open({ multiple: true, filters: [{ name: extensions.join(', '), extensions }] });
}

export function pickFile(...extensions: string[]): Promise<string | null> {
  return open({ filters: extensions.length > 0 ? [{ name: extensions.join(', '), extensions }] : [] });
}

export function pickFolder(): Promise<string | null> {
  return open({ directory: true });
}

/** A fleet's or a station's name may hold what a file's cannot. */
export function fileNameOf(name: string): string {
  return name.replaceAll(/[\\/:*?"<>|]/g, '-');
}

/** The system's chooser asks before it lets a file be replaced. */
export async function pickDestination(name: string, ...extensions: [string, ...string[]]): Promise<Destination | null> {
  const filters = extensions.map((extension) => ({ name: extension, extensions: [extension] }));
  const path = await save({ defaultPath: `${name}.${extensions[0]}`, filters });
  return path === null ? null : { path, replace: true };
}

/** Commands reject with a Problem. Anything else that was thrown is wrapped in one. */
export function asProblem(thrown: unknown): Problem {
  const isProblem = typeof thrown === 'object' && thrown !== null && 'code' in thrown && 'args' in thrown;
  return isProblem ? (thrown as Problem) : { code: 'unexpected', args: {}, detail: String(thrown) };
}
