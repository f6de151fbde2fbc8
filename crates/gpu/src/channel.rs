//! The buffers that carry one batch to the device and back.
//!
//! ```text
//! parcels ──► jobs.host ──► jobs.device ──► kernel ──► results.device ──► results.host ──► parcels
//! ```

use crate::adapter::{Opened, WORKGROUP, buffer};
use crate::device::{Failure, Settings, Task};
use std::fmt::Display;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use wgpu::{Buffer, BufferUsages as Usage, MapMode, PollType};

/// A batch takes a tenth of a second, so a device that is silent for this long has hung.
const HUNG: Duration = Duration::from_secs(30);

pub(crate) struct Channel {
    settings: Buffer,
    taken: Buffer,
    jobs: Mirrored,
    results: Mirrored,
}

/// A buffer that the kernel uses, and one of the same size that the host can map.
struct Mirrored {
    device: Buffer,
    host: Buffer,
}

impl Mirrored {
    fn new(device: &wgpu::Device, bytes: u64, host_usage: Usage) -> Mirrored {
        Mirrored {
            device: buffer(device, bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST),
            host: buffer(device, bytes, host_usage),
        }
    }

    /// Grows in large steps, since allocating takes longer than a batch does.
    fn make_room(&mut self, device: &wgpu::Device, bytes: u64, most: u64) {
        if self.host.size() < bytes {
            *self = Mirrored::new(device, (4 * bytes).min(most).max(bytes), self.host.usage());
        }
    }
}

impl Channel {
    pub fn new(device: &wgpu::Device) -> Channel {
        Channel {
            settings: buffer(device, 16, Usage::UNIFORM | Usage::COPY_DST),
            taken: buffer(device, 4, Usage::STORAGE | Usage::COPY_DST),
            jobs: Mirrored::new(device, 256, Usage::MAP_WRITE | Usage::COPY_SRC),
            results: Mirrored::new(device, 256, Usage::MAP_READ | Usage::COPY_DST),
        }
    }

    /// See [`crate::Device::run`].
    pub fn run(
        &mut self,
        gpu: &Opened,
        task: Task,
        settings: Settings,
        parcels: &mut [Vec<u32>],
    ) -> Result<Duration, Failure> {
        let (job_words, result_words) = (task.kernel.job_words(), task.kernel.result_words());
        let jobs = parcels.iter().map(Vec::len).sum::<usize>() / job_words;
        let bytes = |jobs: usize, words: usize| 4 * (jobs * words) as u64;
        let (sent, received) = (bytes(jobs, job_words), bytes(jobs, result_words));
        self.jobs.make_room(&gpu.device, sent, bytes(gpu.capacity.jobs, job_words));
        self.results.make_room(&gpu.device, received, bytes(gpu.capacity.jobs, result_words));
        gpu.check()?;

        self.upload(gpu, sent, parcels)?;
        let words = [jobs as u32, task.limit, settings.patience, settings.deadline];
        gpu.queue.write_buffer(&self.settings, 0, bytemuck::cast_slice(&words));
        let commands = self.commands(gpu, task, sent, received);
        let submitted = Instant::now();
        let submission = gpu.queue.submit([commands]).ok_or_else(|| lost("it refused a batch"))?;
        let ended = PollType::Wait { submission_index: Some(submission), timeout: Some(HUNG) };
        map(gpu, &self.results.host, MapMode::Read, received, ended)?;
        let time = gpu.time_since(submitted);

        let view = self.results.host.get_mapped_range(..received).map_err(lost)?;
        let mut results: &[u32] = bytemuck::cast_slice(&view);
        for parcel in parcels {
            let (own, rest) = results.split_at(parcel.len() / job_words * result_words);
            parcel.clear();
            parcel.extend_from_slice(own);
            results = rest;
        }
        drop(view);
        self.results.host.unmap();
        Ok(time)
    }

    fn upload(&self, gpu: &Opened, bytes: u64, parcels: &[Vec<u32>]) -> Result<(), Failure> {
        // No batch uses the buffer now, so there is nothing to wait for.
        map(gpu, &self.jobs.host, MapMode::Write, bytes, PollType::Poll)?;
        let mut view = self.jobs.host.get_mapped_range_mut(..bytes).map_err(lost)?;
        let mut start = 0;
        for parcel in parcels {
            let bytes: &[u8] = bytemuck::cast_slice(parcel);
            view.slice(start..start + bytes.len()).copy_from_slice(bytes);
            start += bytes.len();
        }
        drop(view);
        self.jobs.host.unmap();
        Ok(())
    }

    fn commands(&self, gpu: &Opened, task: Task, sent: u64, received: u64) -> wgpu::CommandBuffer {
        let pipeline = gpu.pipeline(task.kernel);
        let entries: Vec<_> = (0..)
            .zip([&self.settings, &self.taken, &gpu.stacks, &self.jobs.device, &self.results.device])
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let wanted = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let bindings = gpu.device.create_bind_group(&wanted);

        let mut commands = gpu.device.create_command_encoder(&Default::default());
        commands.copy_buffer_to_buffer(&self.jobs.host, 0, &self.jobs.device, 0, sent);
        commands.clear_buffer(&self.taken, 0, None);
        commands.clear_buffer(&self.results.device, 0, Some(received));
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(gpu.capacity.threads / WORKGROUP, 1, 1);
        drop(pass);
        commands.copy_buffer_to_buffer(&self.results.device, 0, &self.results.host, 0, received);
        commands.finish()
    }
}

/// Maps the first `bytes` of a buffer, which `wgpu` does during a `poll`.
fn map(gpu: &Opened, buffer: &Buffer, mode: MapMode, bytes: u64, poll: PollType) -> Result<(), Failure> {
    // Another feeder's poll may be the one that runs the callback.
    let (mapped, outcome) = mpsc::channel();
    buffer.map_async(mode, ..bytes, move |result| drop(mapped.send(result)));
    gpu.device.poll(poll).map_err(lost)?;
    gpu.check()?;
    outcome.recv_timeout(HUNG).map_err(lost)?.map_err(lost)
}

fn lost(error: impl Display) -> Failure {
    Failure::Lost(error.to_string())
}
