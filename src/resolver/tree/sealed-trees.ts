import type { Module } from '../../config/module.ts';
import type { Package } from '../catalog.ts';
import type { ModuleNode } from './node.ts';

/**
 * Subtrees that never leave their package, and so can never change. Later analyses take them ready-made, for as
 * long as the catalog holds the package and its facts.
 */
export class SealedTrees {
  readonly #trees = new WeakMap<Module, WeakMap<Package, Map<string, ModuleNode>>>();

  get(opened: Package, directory: string, module: Module): ModuleNode | undefined {
    return this.#trees.get(module)?.get(opened)?.get(directory);
  }

  /** Keeps a loaded node, if it is sealed. */
  offer(node: ModuleNode): void {
    if (!node.package || !node.summary?.sealed) return;
    const byPackage = this.#trees.get(node.module) ?? new WeakMap<Package, Map<string, ModuleNode>>();
    byPackage.set(node.package, (byPackage.get(node.package) ?? new Map()).set(node.directory, node));
    this.#trees.set(node.module, byPackage);
  }
}
