//! Finds and opens real devices through `wgpu`, which speaks Vulkan, Metal and DirectX 12.

#[cfg(test)]
mod tests;

use crate::channel::Channel;
use crate::device::{Capacity, Device, Failure, Kernel, Settings, Task};
use crate::lock;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use wgpu::DeviceType;

/// One device thread's stack: `DEPTH` entries of `stacks` in `search.wgsl`.
const STACK_BYTES: u64 = 24 * 128;
/// `@workgroup_size` in `search.wgsl`.
pub(crate) const WORKGROUP: u32 = 128;
/// On an H200, twice as many were slower.
const MOST_THREADS: u64 = 1 << 16;
const MOST_JOBS: u64 = 1 << 20;

/// Mesa's software driver ends a thread's loops after 65,535 turns in all, so its threads must stop early.
/// With a thread for each job, they still reach every job.
const SOFTWARE: Capacity = Capacity { threads: 2048, jobs: 2048, deadline: 1500 };

/// A device that a driver offers.
pub struct Adapter {
    adapter: wgpu::Adapter,
    info: wgpu::AdapterInfo,
}

impl Adapter {
    /// Every device, the best first. This loads the drivers.
    pub fn all() -> Vec<Adapter> {
        let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
        // A debug build would otherwise look for validation layers.
        wanted.flags = wgpu::InstanceFlags::empty();
        let found = pollster::block_on(wgpu::Instance::new(wanted).enumerate_adapters(wgpu::Backends::all()));
        let mut all: Vec<_> =
            found.into_iter().map(|adapter| Adapter { info: adapter.get_info(), adapter }).collect();
        all.sort_by_key(|adapter| match adapter.info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        });
        all
    }

    /// What the driver calls it.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Whether it only imitates a GPU on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// Opens it, and compiles the kernel that is needed first.
    pub fn open(&self, first: Kernel) -> Result<Box<dyn Device>, Failure> {
        let limits = self.adapter.limits();
        let of_card = capacity_within(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size));
        let opened = Opened::new(self, if self.is_software() { SOFTWARE } else { of_card })?;
        opened.pipeline(first);
        opened.check()?;
        Ok(Box::new(opened))
    }
}

/// The capacity of a card whose buffers may have so many bytes. Many allow only 128 MiB.
fn capacity_within(bytes: u64) -> Capacity {
    let threads = (bytes / STACK_BYTES).min(MOST_THREADS) as u32 / WORKGROUP * WORKGROUP;
    let jobs = (bytes / (4 * Kernel::Reduce.job_words() as u64)).min(MOST_JOBS) as usize;
    Capacity { threads, jobs, deadline: u32::MAX }
}

/// An open device.
pub(crate) struct Opened {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Batches run one after the other, so they share the stacks.
    pub stacks: wgpu::Buffer,
    pub capacity: Capacity,
    name: String,
    pipelines: [OnceLock<wgpu::ComputePipeline>; 2],
    idle_channels: Mutex<Vec<Channel>>,
    last_batch_ended: Mutex<Instant>,
    /// The first error. `wgpu` reports errors to a callback, and goes on with objects that are invalid.
    failure: Arc<OnceLock<Failure>>,
}

impl Opened {
    fn new(adapter: &Adapter, capacity: Capacity) -> Result<Opened, Failure> {
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.adapter.request_device(&wanted))
            .map_err(|error| Failure::Lost(error.to_string()))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Failure::OutOfMemory,
                other => Failure::Lost(other.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| Failure::Lost(format!("{reason:?} {message}").trim().to_owned()));
        });
        Ok(Opened {
            stacks: buffer(&device, u64::from(capacity.threads) * STACK_BYTES, wgpu::BufferUsages::STORAGE),
            device,
            queue,
            capacity,
            name: adapter.name().to_owned(),
            pipelines: Default::default(),
            idle_channels: Mutex::default(),
            last_batch_ended: Mutex::new(Instant::now()),
            failure,
        })
    }

    pub fn pipeline(&self, kernel: Kernel) -> &wgpu::ComputePipeline {
        self.pipelines[kernel as usize].get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(kernel.source().into());
            let module =
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &module,
                entry_point: Some("search"),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// How long the device worked on a batch that has just ended: it began when the one before it ended.
    pub fn time_since(&self, submitted: Instant) -> Duration {
        let mut ended = lock(&self.last_batch_ended);
        let began = submitted.max(*ended);
        *ended = Instant::now();
        *ended - began
    }
}

impl Device for Opened {
    fn name(&self) -> &str {
        &self.name
    }

    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn run(&self, task: Task, settings: Settings, parcels: &mut [Vec<u32>]) -> Result<Duration, Failure> {
        let idle = lock(&self.idle_channels).pop();
        let mut channel = idle.unwrap_or_else(|| Channel::new(&self.device));
        let outcome = channel.run(self, task, settings, parcels);
        // The driver's own report names the cause; what failed here may only follow from it.
        self.check()?;
        lock(&self.idle_channels).push(channel);
        outcome
    }
}

pub(crate) fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
