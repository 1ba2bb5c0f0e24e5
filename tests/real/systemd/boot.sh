#!/bin/sh
# usage: boot.sh ROOT HOME READ_ONLY_FOLDER...
# Becomes systemd, in new namespaces, as the first process of ROOT. It sees the kernel's settings read-only.
set -eu
root=$1 home=$2
shift 2
mount --bind "$root" "$root"
cd "$root"
mkdir -p ".$home" root/proc
mount --bind "$home" ".$home"
for folder; do
  mkdir -p ".$folder"
  mount --bind -o ro "$folder" ".$folder"
done
mount -t proc proc proc
mount --bind -o ro proc/sys proc/sys
# The kernel lets a sandbox mount a /proc only where one can be seen whole.
mount -t proc proc root/proc
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero full random urandom tty; do
  touch "dev/$device"
  mount --bind "/dev/$device" "dev/$device"
done
pivot_root . mnt
umount -l /mnt
exec env -i container=other /lib/systemd/systemd --unit=multi-user.target
