// Threads that do tasks, and whose messages one other thread runs in the order of those tasks.

#pragma once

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
  // It waits while the task has many messages that have not been run.
  using Send = std::function<void(Message)>;
  using Task = std::function<void(const Send&)>;

  // `next_task` is called by one worker at a time, and gives nothing after the last.
  Workers(size_t threads, std::function<std::optional<Task>()> next_task);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  // Ends each task at its next message.
  ~Workers();

  // Returns false if there are no more. What a task has thrown is thrown here, after its messages.
  bool RunNextMessage();

 private:
  struct Mailbox {
    std::deque<Message> messages;
    bool is_done = false;
  };

  void Work();
  void Post(Mailbox& mailbox, Message message);

  std::function<std::optional<Task>()> next_task_;
  size_t most_tasks_;
  std::mutex
      planning_;  // Held around next_task_, so that the mailboxes are in the order of the tasks.
  std::mutex mutex_;  // For the rest.
  std::condition_variable changed_;
  std::deque<Mailbox> mailboxes_;
  bool has_all_tasks_ = false;
  bool is_stopped_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace tensorwire
