// Threads that do tasks, and whose messages one other thread runs in the order of those tasks.

#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace tensorwire {

class Workers {
 public:
  using Message = std::function<void()>;
  // It waits while the task has `most_messages` that have not been run.
  using Send = std::function<void(Message)>;
  using Task = std::function<void(const Send&)>;

  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  // Ends each task at its next message, or its next call of Poll.
  ~Workers();

  // `next_task` is called by one thread at a time, and gives nothing after the last. If tasks are
  // so short that `most_messages` can be SIZE_MAX, the thread that runs the messages is one of the
  // `threads`: it does a task whenever it would have to wait.
  void Start(size_t threads, size_t most_messages, std::function<std::optional<Task>()> next_task);
  bool has_started() const { return most_tasks_ > 0; }
  // Returns false if there are no more. What a task has thrown is thrown here, after its messages.
  // While it waits, it calls `poll` many times a second.
  bool RunNextMessage(const std::function<void()>& poll = nullptr);
  // For a task that may go on for long with no message.
  void Poll() const;

 private:
  struct Mailbox {
    std::deque<Message> messages;
    bool is_done = false;
  };

  bool HasNews() const;
  // Returns false if there is none to do, or without `waits` none just now.
  bool DoNextTask(bool waits);
  bool Help(const std::function<void()>& poll);
  void Post(Mailbox& mailbox, Message message);

  std::function<std::optional<Task>()> next_task_;
  size_t most_tasks_ = 0;
  size_t most_messages_ = 0;
  // Held around next_task_, so that the mailboxes are in the order of the tasks.
  std::mutex planning_;
  std::mutex mutex_;  // For the rest.
  std::condition_variable changed_;
  std::deque<Mailbox> mailboxes_;
  bool has_all_tasks_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace tensorwire
